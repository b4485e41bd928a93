/** The bytes in the snapshot of a scaler with this many features. */
#define DXK_SCALER_SNAPSHOT_BYTES(features) (40 + 40 * (size_t)(features))
