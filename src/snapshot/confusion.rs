//! The payloads of confusion tables.

use super::envelope::{Kind, ReadPayload, WritePayload};
use crate::Result;
use crate::confusion::Confusion;
use crate::wire::{Reader, Writer};

impl WritePayload for Confusion {
    const KIND: Kind = Kind::Confusion;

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
