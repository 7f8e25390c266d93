/* QEMU's MPS2 AN386 has RAM at zero, so everything can run where it is loaded. */
MEMORY { RAM : ORIGIN = 0, LENGTH = 4M }
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) KEEP(*(.init)) KEEP(*(.fini)) *(.rodata*) } > RAM
    .ARM.exidx : { *(.ARM.exidx*) } > RAM
    .data : { *(.data*) } > RAM
    .bss : { __bss_start__ = .; *(.bss*) *(COMMON) __bss_end__ = .; } > RAM
    end = ALIGN(8);
    __end__ = end;
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
