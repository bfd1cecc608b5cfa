/* Keeps QB64's functions for images, the window and sound. Without this script they are garbage. */
SECTIONS {
  .qb_entries 0 : { *(.qb_entries) KEEP(*(.qb_entries.graphics)) }
}
