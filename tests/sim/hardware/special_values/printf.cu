#include <cmath>
#include <cstdio>

__global__ void k() {
    printf("%#x|%05.3d|%+u\n", 0, 7, 7u);
    printf("%#x|%#X|%#o|%#o|%#.3o|%#08x|%#-8x|\n", 255, 255, 0, 8, 8, 255, 255);
    printf("%.0d|%5.0d|%+.0d|%.0x|%#.0o|%#.0x|\n", 0, 0, 0, 0, 0, 0);
    printf("% d|%+ d|% u|%+x|% o|%-05d|%05d|%+05d|%8.5d\n", 7, 7, 7u, 7, 7, -7, -7, 7, -7);
    printf("%hd|%hu|%hx\n", 70000, -1, -1);
    printf("%ld|%lu|%lld|%llx|%i\n", -1L, -1L, 1LL << 40, -1LL, -3);
    printf("%f|%F|%e|%G|%+f|% f|%08f|%-8f|\n", INFINITY, INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY);
    printf("%f|%F|%+f|%08f|%f\n", fabs((double)NAN), fabs((double)NAN), fabs((double)NAN), fabs((double)NAN), copysign((double)NAN, -1.0));
    float zero = threadIdx.x;
    printf("%f|%f|%f|%f\n", zero / zero, sqrtf(zero - 1), INFINITY * zero, logf(zero - 1));
    printf("%f|%f|%f\n", (double)zero / zero, sqrt(zero - 1.0), -(zero / zero));
    printf("%.0f|%.0f|%#.0f|%.0e|%#.0e|%010.2f|%+010.2e|%f\n", 0.5, 1.5, 2.0, 25.0, 25.0, -1.5, 1.5, -0.0);
    printf("%g|%g|%g|%#g|%.0g|%G|%g|%lf\n", 100000.0, 1e6, 1e-5, 1.0, 25.0, 1e-10, 0.0, 0.1);
    printf("%a|%A|%.2a|%.0a|%#a|%+a|%012a|%a|%a\n", 1.0, 0.1, 0.1, 1.5, 2.0, 0.0, 3.0, 5e-324, INFINITY);
    printf("%5c|%-5c|%05c|%c\n", 'a', 'b', 'c', 256 + 'd');
    printf("%5s|%-5s|%05s|%.2s|%5.0s|\n", "ab", "ab", "ab", "abcd", "ab");
    printf("%p|%8p|%p|%-8p|%08p\n", (void *)0, (void *)0, (void *)255, (void *)255, (void *)255);
    printf("%*d|%-*d|%*d|\n", 4, 7, 4, 7, -4, 7);
    printf("100%%|%d%%\n", 5);
    printf("%d|%u|%x\n", 1LL << 32 | 5, -1LL, 1LL << 36);
    printf("%.*f|%.*d|%d\n", 2, 1.5, -1, 7, 9);
    printf("%hhd|%hhu|%d\n", 255, 257, 9);
    printf("%zu|%d\n", sizeof(int), 9);
    printf("%jd|%td|%d\n", 1L, 2L, 9);
    printf("%d|%d\n", 1.1f, 9);
    printf("%f|%d\n", 1, 9);
    printf("%5%|%d\n", 9);
    printf("%y|%d\n", 9, 8);
    printf("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n",
           1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
    printf("%d\n", printf("%d %d|", 1, 2));
    printf("%d\n", printf("none|"));
}
