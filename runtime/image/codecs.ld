/* As graphics.ld, and also keeps the functions that need a codec. */
SECTIONS {
  .qb_entries 0 : { *(.qb_entries) KEEP(*(.qb_entries.graphics .qb_entries.codecs)) }
}
