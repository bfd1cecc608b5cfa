/* The program's code, constants and variables come last, each on pages of its own. */
SECTIONS {
  .qb_text ALIGN(4096) : { main = .; KEEP(*(.qb_text)) }
  .qb_rodata ALIGN(4096) : { KEEP(*(.qb_rodata)) }
  .qb_bss ALIGN(4096) (NOLOAD) : { KEEP(*(.qb_bss)) }
  /DISCARD/ : { *(.comment) }
} INSERT AFTER .bss;
