// Eigen refers to malloc, for temporaries far larger than these. A call to it ends the run.
void *_sbrk(int increment) {
    (void)increment;
    __builtin_trap();
}
