//! The payload of a calibration accumulator.

use super::envelope::{Kind, ReadPayload, WritePayload};
use crate::Result;
use crate::calibration::{Calibration, layout};
use crate::wire::{Reader, Writer};

impl<S: AsRef<[u64]>> WritePayload for Calibration<S> {
    const KIND: Kind = Kind::Calibration;

    fn write_payload(&self, writer: &mut Writer<'_>) {
        self.0.write_payload(writer);
    }
}

impl<S: AsRef<[u64]> + AsMut<[u64]>> ReadPayload for Calibration<S> {
    fn read_payload(&mut self, reader: Reader<'_>) -> Result<()> {
        self.0.read_payload(reader, layout::shape, layout::possible_total)
    }
}
