"""The checks of `pi-table doctor`. They import OpenCV and the like late, since those may be what is broken."""
