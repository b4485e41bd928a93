/** The bytes in a 2x2 table's snapshot. */
#define DXK_CONFUSION_SNAPSHOT_BYTES 92
