__global__ void idle() {}
void run() { idle<<<1, THREADS>>>(); }
