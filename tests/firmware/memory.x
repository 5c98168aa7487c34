/* QEMU's mps2-an386: a Cortex-M4F with 4 MB for code and 4 MB for data. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM : ORIGIN = 0x20000000, LENGTH = 4M
}
