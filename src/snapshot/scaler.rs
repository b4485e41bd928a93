//! The payload of a scaler.

use super::envelope::{Kind, ReadPayload, WritePayload};
use crate::simulate::{Moments, RowCounts, Scaler};
use crate::wire::{Reader, Writer};
use crate::{Error, Result};

impl<S: AsRef<[Moments]>> WritePayload for Scaler<S> {
    const KIND: Kind = Kind::Scaler;

    fn write_payload(&self, writer: &mut Writer<'_>) {
        write(&self.counts, self.storage.as_ref(), writer);
    }
}

impl<S: AsRef<[Moments]> + AsMut<[Moments]>> ReadPayload for Scaler<S> {
    fn read_payload(&mut self, reader: Reader<'_>) -> Result<()> {
        let features = self.storage.as_mut();
        let (_, count) = read(reader, &mut [])?;
        if count != features.len() {
            return Err(if count > features.len() { Error::BufferTooShort } else { Error::Incompatible });
        }
        (self.counts, _) = read(reader, features)?;
        Ok(())
    }
}

#[inline(never)]
fn write(counts: &RowCounts, features: &[Moments], writer: &mut Writer<'_>) {
    writer.put(counts.tag);
    writer.put(counts.refused);
    writer.put(counts.rows);
    writer.put(features.len() as u32);
    for feature in features {
        // An empty scaler's storage holds whatever was there before.
        writer.put_all(&if counts.rows == 0 { Moments::EMPTY } else { *feature }.to_array());
    }
}

/// Checks the whole payload, and stores the features that fit. Returns the counts, and how many there are.
#[inline(never)]
fn read(mut reader: Reader<'_>, features: &mut [Moments]) -> Result<(RowCounts, usize)> {
    let counts = RowCounts { tag: reader.take()?, refused: reader.take()?, rows: reader.take()? };
    let count = reader.take::<u32>()? as usize;
    for position in 0..count {
        let mut fields = [0.0; 5];
        reader.take_all(&mut fields)?;
        let moments = Moments::from_array(fields, counts.rows).ok_or(Error::SnapshotContents)?;
        if let Some(feature) = features.get_mut(position) {
            *feature = moments;
        }
    }
    reader.finish().map(|()| (counts, count))
}
