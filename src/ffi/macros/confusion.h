/** The bytes in a 2x2 table's snapshot. */
#define DXK_CONFUSION_SNAPSHOT_BYTES 92
/** The uint64_t words of storage for an N x N table. */
#define DXK_MULTICLASS_WORDS(classes) ((size_t)(classes) * (size_t)(classes))
/** The bytes in an N x N table's snapshot. */
#define DXK_MULTICLASS_SNAPSHOT_BYTES(classes) (32 + 8 * DXK_MULTICLASS_WORDS(classes))
