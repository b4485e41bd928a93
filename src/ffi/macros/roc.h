/** The uint64_t words of storage for a self-ranging ROC accumulator. */
#define DXK_ROC_WORDS(capacity) (3 * (size_t)(capacity))
/** The most bytes in a self-ranging accumulator's snapshot. */
#define DXK_ROC_SNAPSHOT_BYTES(capacity) (46 + 8 * DXK_ROC_WORDS(capacity))
/** The uint64_t words of storage for a grid. */
#define DXK_GRID_WORDS(bins) (2 * (size_t)(bins))
/** The bytes in a grid's snapshot. */
#define DXK_GRID_SNAPSHOT_BYTES(bins) (74 + 8 * DXK_GRID_WORDS(bins))
/** The uint64_t words of scratch for an exact curve. */
#define DXK_CURVE_EXACT_WORDS(count) ((size_t)(count))
/** The uint64_t words of scratch for the paired test. */
#define DXK_CURVE_PAIRED_WORDS(count) (2 * (size_t)(count))
