/* Nothing in an executable unwinds by tables: stack traces follow frame pointers. */
SECTIONS { /DISCARD/ : { *(.eh_frame) *(.gcc_except_table*) } }
