#include "dxkit.h"

double second_divide(uint64_t dividend, uint64_t divisor);

int main(void) { return dxk_self_test() == DXK_OK && second_divide(7, 2) == 3.5 ? 0 : 1; }
