//! The payloads of confusion tables.

use super::envelope::{Kind, ReadPayload, WritePayload};
use crate::Result;
use crate::confusion::{Confusion, Multiclass, multiclass_shape};
use crate::wire::{Reader, Writer};

impl WritePayload for Confusion {
    const KIND: Kind = Kind::Confusion;

    #[inline(never)]
    fn write_payload(&self, writer: &mut Writer<'_>) {
        writer.put(self.tag);
        writer.put(self.refused);
        writer.put_all(&self.cells);
    }
}

impl ReadPayload for Confusion {
    fn read_payload(&mut self, mut reader: Reader<'_>) -> Result<()> {
        let mut table = Self::new(reader.take()?);
        table.refused = reader.take()?;
        reader.take_all(&mut table.cells)?;
        reader.finish()?;
        *self = table;
        Ok(())
    }
}

impl<S: AsRef<[u64]>> WritePayload for Multiclass<S> {
    const KIND: Kind = Kind::Multiclass;

    fn write_payload(&self, writer: &mut Writer<'_>) {
        self.0.write_payload(writer);
    }
}

impl<S: AsRef<[u64]> + AsMut<[u64]>> ReadPayload for Multiclass<S> {
    fn read_payload(&mut self, reader: Reader<'_>) -> Result<()> {
        self.0.read_payload(reader, |classes, reader| {
            let shape = multiclass_shape(classes as usize)?;
            let total =
                (0..shape.words).try_fold(0_u64, |total, _| total.checked_add(reader.take().ok()?))?;
            Some((shape, total))
        })
    }
}
