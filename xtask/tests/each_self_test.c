#include <stdio.h>

#include "dxkit.h"

#define REPORT(name, status) printf("%s %s\n", name, dxk_status_name(status))
#define PART(name) REPORT(#name, dxk_##name##_self_test())

int main(void) {
    PART(stats);
    PART(confusion);
    PART(multiclass);
    PART(calibration);
    PART(roc);
    PART(logistic);
    PART(knn);
    PART(fit);
    PART(simulate);
    REPORT("whole", dxk_self_test());
    return 0;
}
