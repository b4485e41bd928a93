//! The payloads of KNN models: five counts, the scales, the ranges, the labels' count, labels and rows.

use super::envelope::{Kind, ReadPayload, WritePayload};
use crate::inputs::Range;
use crate::knn::element::Scaling;
use crate::knn::{Element, Model, Store};
use crate::wire::{Field, Reader, Writer};
use crate::{Error, Result};

impl<T: Element> WritePayload for Model<'_, T> {
    const KIND: Kind = if size_of::<T>() == size_of::<f32>() { Kind::Knn } else { Kind::KnnI16 };

    #[inline(never)]
    fn write_payload(&self, writer: &mut Writer<'_>) {
        self.put_settings(writer);
        writer.put(self.labels.len() as u32);
        writer.put_bytes(self.labels);
        writer.put_all(self.rows);
    }
}

impl<T: Element, const FEATURES: usize, const ROWS: usize> WritePayload for Store<T, FEATURES, ROWS> {
    const KIND: Kind = Model::<T>::KIND;

    fn write_payload(&self, writer: &mut Writer<'_>) {
        self.model().write_payload(writer);
    }
}

impl<T: Element, const FEATURES: usize, const ROWS: usize> ReadPayload for Store<T, FEATURES, ROWS> {
    fn read_payload(&mut self, reader: Reader<'_>) -> Result<()> {
        let found = Checked::new::<T>(reader, FEATURES, ROWS)?;
        let short = |()| Error::BufferTooShort;
        self.scales.resize(found.scales, Scaling::IDENTITY).map_err(drop).map_err(short)?;
        self.ranges.resize(found.ranges, Range::ANY).map_err(drop).map_err(short)?;
        self.labels.resize(found.rows, 0).map_err(drop).map_err(short)?;
        self.rows.resize(found.rows, [T::zeroed(); FEATURES]).map_err(drop).map_err(short)?;
        found.read::<T>(
            &mut self.scales,
            &mut self.ranges,
            &mut self.labels,
            self.rows.as_flattened_mut(),
        )?;
        (self.classes, self.k, self.checksum) = (found.classes, found.k, None);
        self.checksum = Some(self.model().checksum);
        Ok(())
    }
}

/// A payload that was checked to its last byte, and fits its destination.
pub(crate) struct Checked<'a> {
    pub classes: usize,
    pub k: usize,
    pub scales: usize,
    pub ranges: usize,
    pub rows: usize,
    arrays: Reader<'a>,
}

impl<'a> Checked<'a> {
    /// Fails with `SnapshotContents`; `Incompatible` for other features; `BufferTooShort` for more rows.
    pub fn new<T: Element>(mut reader: Reader<'a>, own_features: usize, capacity: usize) -> Result<Self> {
        let mut counts = [0_u32; 5];
        reader.take_all(&mut counts)?;
        let [features, classes, k, scales, ranges] = counts.map(|count| count as usize);
        let arrays = reader;
        require(Model::<T>::empty(features, classes, k).checked_checksum().is_ok())?;
        require((scales == 0 || scales == features) && (ranges == 0 || ranges == features))?;
        require_each(&mut reader, scales, |scale: T::Scale| scale.is_valid())?;
        for _ in 0..ranges {
            require(T::allows(&take_range(&mut reader)?))?;
        }
        let rows = reader.take::<u32>()? as usize;
        require_each(&mut reader, rows, |label: u8| usize::from(label) < classes)?;
        require_each(&mut reader, rows.saturating_mul(features), T::is_valid)?;
        reader.finish()?;
        if features != own_features {
            Err(Error::Incompatible)
        } else if rows > capacity {
            Err(Error::BufferTooShort)
        } else {
            Ok(Self { classes, k, scales, ranges, rows, arrays })
        }
    }

    /// Fills slices that have the payload's lengths.
    pub fn read<T: Element>(
        &self,
        scales: &mut [T::Scale],
        ranges: &mut [Range],
        labels: &mut [u8],
        rows: &mut [T],
    ) -> Result<()> {
        let mut reader = self.arrays;
        reader.take_all(scales)?;
        for range in ranges {
            *range = take_range(&mut reader)?;
        }
        reader.take::<u32>()?;
        reader.take_all(labels)?;
        reader.take_all(rows)
    }
}

fn take_range(reader: &mut Reader<'_>) -> Result<Range> {
    Ok(Range { min: reader.take()?, max: reader.take()? })
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::SnapshotContents) }
}

fn require_each<F: Field>(reader: &mut Reader<'_>, count: usize, holds: impl Fn(F) -> bool) -> Result<()> {
    (0..count).try_for_each(|_| require(holds(reader.take()?)))
}
