/* Define __flash, __flash_size, __ram and __ram_size first: as mps2.ld does, or with --defsym before -T. */
ENTRY(Reset_Handler)

MEMORY {
    FLASH (rx) : ORIGIN = __flash, LENGTH = __flash_size
    RAM (rw) : ORIGIN = __ram, LENGTH = __ram_size
}

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
        __init_array_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        __init_array_end = .;
    } > FLASH
    .ARM.extab : { *(.ARM.extab*) } > FLASH
    .ARM.exidx : {
        __exidx_start = .;
        *(.ARM.exidx*)
        __exidx_end = .;
    } > FLASH
    .data : ALIGN(8) {
        __data_start = .;
        *(.data .data.*)
        __data_end = .;
    } > RAM AT > FLASH
    __data_source = LOADADDR(.data);
    .bss (NOLOAD) : ALIGN(8) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        __bss_end = .;
    } > RAM
    end = ALIGN(8); /* newlib's heap, which only printf uses */
    __stack_top = __ram + __ram_size;
}
