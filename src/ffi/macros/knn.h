/** The uint32_t words of scratch that any call on a KNN model needs, float or integer. */
#define DXK_KNN_SCRATCH_WORDS(inputs, classes, k) ((inputs) + (classes) + 2 * (k))
/** The uint32_t words in a KNN model's index, float or integer. */
#define DXK_KNN_INDEX_WORDS(rows, inputs) (13 + 4 * ((rows) + (rows) / 64 + (inputs)))
/** The uint32_t words of storage for a dxk_knn_store. */
#define DXK_KNN_STORE_WORDS(rows, inputs) (4 * (inputs) + ((rows) * (4 * (inputs) + 1) + 3) / 4)
/** The uint32_t words of storage for a dxk_knn_store_i16. */
#define DXK_KNN_STORE_WORDS_I16(rows, inputs) (4 * (inputs) + ((rows) * (2 * (inputs) + 1) + 3) / 4)
/** The most bytes in a dxk_knn's snapshot. */
#define DXK_KNN_SNAPSHOT_BYTES(rows, inputs) (40 + 16 * (inputs) + (rows) * (4 * (inputs) + 1))
/** The most bytes in a dxk_knn_i16's snapshot. */
#define DXK_KNN_SNAPSHOT_BYTES_I16(rows, inputs) (40 + 16 * (inputs) + (rows) * (2 * (inputs) + 1))
