/** The uint64_t words of storage for a calibration accumulator. */
#define DXK_CALIBRATION_WORDS(bins) (6 + 5 * (size_t)(bins))
/** The bytes in a calibration accumulator's snapshot. */
#define DXK_CALIBRATION_SNAPSHOT_BYTES(bins) (32 + 8 * DXK_CALIBRATION_WORDS(bins))
