/* QEMU's mps2-an385 (Cortex-M3) and mps2-an386 (Cortex-M4). Pass this folder with -L. */
__flash = 0;
__flash_size = 4M;
__ram = 0x20000000;
__ram_size = 4M;
INCLUDE cortex_m.ld
