//! The payloads of logistic and softmax models. All three have one layout.

use super::envelope::{Kind, ReadPayload, WritePayload, payload};
use crate::inputs::{Interaction, Range};
use crate::logistic::stored::{Shape, Stored, cast_mut, is_possible_range};
use crate::logistic::{Logistic, LogisticI16, OwnedLogistic, OwnedLogisticI16, OwnedSoftmax, Softmax};
use crate::wire::{self, Reader, Writer};
use crate::{Error, Result};

fn write(model: &Stored<'_>, writer: &mut Writer<'_>) {
    model.write_contents(writer);
    writer.put(model.checksum);
}

/// Reads fields, and takes the checksum of what it has read.
struct Checker<'a, 'w>(Reader<'a>, &'a mut Writer<'w>);

impl Checker<'_, '_> {
    #[inline(never)]
    fn half(&mut self) -> Result<u16> {
        self.0.take().inspect(|&half| self.1.put(half))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from(self.half()?) | u32::from(self.half()?) << 16)
    }

    fn shape(&mut self, kind: Kind) -> Result<Shape> {
        let mut counts = [0; 6];
        for count in &mut counts {
            *count = self.word()? as usize;
        }
        let [classes, inputs, interactions, centres, ranges, stated_shift] = counts;
        let shift = (kind == Kind::LogisticI16).then_some(stated_shift as u8);
        let shape = Shape { classes, inputs, interactions, centres, ranges, shift };
        require(usize::from(shift.unwrap_or(0)) == stated_shift && (classes > 1) == (kind == Kind::Softmax))?;
        require(shape.is_possible()).map(|()| shape)
    }

    fn parts(&mut self, shape: &Shape) -> Result<()> {
        let is_integer = shape.shift.is_some();
        for _ in 0..shape.classes + shape.weights() + shape.centres + usize::from(is_integer) {
            // An integer model has halves here, two of them for its intercept, and all are possible.
            if is_integer {
                self.half().map(drop)?
            } else {
                require(f32::from_bits(self.word()?).is_finite())?
            }
        }
        for _ in 0..shape.ranges {
            let range = Range { min: f32::from_bits(self.word()?), max: f32::from_bits(self.word()?) };
            require(is_possible_range(&range, is_integer))?;
        }
        for _ in 0..shape.interactions {
            let mut interaction = Interaction { order: self.half()?, ..Interaction::default() };
            for input in &mut interaction.inputs {
                *input = self.half()?;
            }
            require(interaction.fits(shape.inputs))?;
        }
        Ok(())
    }
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::SnapshotContents) }
}

/// Checks the whole payload, and only then lays the model in `storage`.
#[inline(never)]
fn read<'s>(mut reader: Reader<'_>, kind: Kind, storage: &'s mut [u32]) -> Result<Stored<'s>> {
    let mut checked = Err(Error::SnapshotContents);
    let computed = wire::checksum(|writer| {
        let mut checker = Checker(reader, writer);
        checked = checker.shape(kind).and_then(|shape| {
            checker.parts(&shape)?;
            let checksum: u32 = checker.0.take()?;
            checker.0.finish().map(|()| (shape, checksum))
        });
    });
    let (shape, checksum) = checked?;
    // A model that was damaged before it was saved must not come back as a sound one.
    if checksum != 0 && checksum != computed {
        return Err(Error::Checksum);
    }

    let [intercepts, weights, centres, ranges, interactions] = shape.carve(storage)?;
    reader.take_all(&mut [0_u32; 6])?;
    reader.take_all(intercepts)?;
    match shape.shift {
        Some(_) => {
            reader.take_all::<u16>(cast_mut(weights).get_mut(..shape.weights()).unwrap_or_default())?
        }
        None => reader.take_all(weights)?,
    }
    reader.take_all(centres)?;
    reader.take_all(ranges)?;
    reader.take_all::<u16>(cast_mut(interactions))?;
    Ok(shape.view(storage, checksum))
}

/// The model in a snapshot of this `kind`, laid in `storage`.
pub(crate) fn load<'s>(bytes: &[u8], kind: Kind, storage: &'s mut [u32]) -> Result<Stored<'s>> {
    read(payload(bytes, kind)?, kind, storage)
}

macro_rules! snapshots {
    ($($model:ident, $owned:ident: |$this:ident| $stored:expr, |$loaded:ident| $view:expr;)+) => {$(
        impl WritePayload for $model<'_> {
            const KIND: Kind = Kind::$model;

            fn write_payload(&self, writer: &mut Writer<'_>) {
                let $this = self;
                write(&$stored, writer);
            }
        }

        impl<'a> $model<'a> {
            /// The model in a snapshot, laid in `storage`. A quarter of the snapshot's length is
            /// always enough words.
            ///
            /// # Errors
            /// Those of [`Load::load`](super::Load::load). The storage is unchanged then.
            pub fn from_snapshot(bytes: &[u8], storage: &'a mut [u32]) -> Result<Self> {
                load(bytes, Self::KIND, storage).map(|$loaded| $view)
            }
        }

        impl<const WORDS: usize> WritePayload for $owned<WORDS> {
            const KIND: Kind = Kind::$model;

            fn write_payload(&self, writer: &mut Writer<'_>) {
                write(&self.0.stored(), writer);
            }
        }

        impl<const WORDS: usize> ReadPayload for $owned<WORDS> {
            fn read_payload(&mut self, reader: Reader<'_>) -> Result<()> {
                self.0.replace(|storage| Ok((read(reader, Self::KIND, storage)?, ())))
            }
        }
    )+};
}

snapshots! {
    Logistic, OwnedLogistic: |model| model.as_one_class().stored(), |loaded| loaded.as_softmax().class(0);
    LogisticI16, OwnedLogisticI16: |model| model.stored(), |loaded| loaded.as_i16();
    Softmax, OwnedSoftmax: |model| model.stored(), |loaded| loaded.as_softmax();
}
