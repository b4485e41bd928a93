/* Fits to the 455 Wisconsin training rows, in flash. No embedded peer fits models. */
#include "measure.h"
#include "wdbc.h"

static double workspace[DXK_FIT_WORDS(WDBC_FEATURES, 4)];
static dxk_fit fit;

int main(void) {
    static const dxk_fit_term terms[] = {{1, {0}}, {1, {1}}, {1, {6}}, {1, {8}}};
    const dxk_fit_rows rows = {WDBC_TRAIN_ROWS, WDBC_FEATURES, wdbc_train[0], NULL, wdbc_train_labels, NULL};
    dxk_fit_design design = {.input_count = WDBC_FEATURES, .terms = terms, .term_count = 4};

    CHECK_OK(dxk_fit_init(&fit, &design, workspace, DXK_LEN(workspace)));
    MEASURE("fit-455x4", "dxkit", 1, CHECK_OK(dxk_fit_run(&fit, &rows)));
    design.term_count = 1;
    CHECK_OK(dxk_fit_init(&fit, &design, workspace, DXK_LEN(workspace)));
    MEASURE("fit-455x1", "dxkit", 1, CHECK_OK(dxk_fit_run(&fit, &rows)));
    CHECK_OK(dxk_fit_begin_profile_interval(&fit, 1, 0.95));
    MEASURE("fit-profile-455x1", "dxkit", 1, CHECK_OK(dxk_fit_run(&fit, &rows)));
    return 0;
}
