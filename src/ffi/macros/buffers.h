/** The number of elements in an array, for the length that follows each buffer. */
#define DXK_LEN(array) (sizeof(array) / sizeof((array)[0]))
