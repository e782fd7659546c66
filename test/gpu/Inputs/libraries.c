// A library that asked the other's runtime would fall back on one warp.

unsigned first(void), second(void);

int main(void) { return !(first() > 32 && second() > 32); }
