/*
 * Keeps a table in flash, so that a loss of power at any moment leaves the old table or the new one.
 *
 * Saves alternate between two pages, and never touch the newer. A page counts only once its seal,
 * a sequence number and its complement, is written after the snapshot. Flash is simulated here, and
 * main() cuts the power at every byte of a save.
 *
 *     cargo xtask run examples/firmware/two_slots.c --target m0
 */
#include <stdio.h>
#include <string.h>

#include "dxkit.h"

typedef struct {
    uint8_t snapshot[DXK_CONFUSION_SNAPSHOT_BYTES];
    uint32_t seal[2];
} page;

/* Your flash driver goes here. Erasing sets bits, and programming clears them. */
static page flash[2];
static size_t bytes_until_power_fails = SIZE_MAX;

static bool has_power(void) { return bytes_until_power_fails > 0 && bytes_until_power_fails-- > 0; }

static void flash_erase(page *erased) {
    for (size_t i = 0; i < sizeof *erased && has_power(); i++) ((uint8_t *)erased)[i] = 0xFF;
}

static void flash_program(void *address, const void *bytes, size_t count) {
    for (size_t i = 0; i < count && has_power(); i++) ((uint8_t *)address)[i] &= ((const uint8_t *)bytes)[i];
}

static bool is_whole(const page *it) {
    dxk_kind kind;
    return it->seal[0] == ~it->seal[1] && dxk_snapshot_kind(it->snapshot, sizeof it->snapshot, &kind) == DXK_OK;
}

/* If neither page is whole, either will do: loading it says what is wrong. */
static page *newer_page(void) {
    const bool second_is_newer = is_whole(&flash[1]) && (!is_whole(&flash[0]) || flash[1].seal[0] > flash[0].seal[0]);
    return &flash[second_is_newer];
}

static dxk_status store(const dxk_confusion *table) {
    uint8_t bytes[DXK_CONFUSION_SNAPSHOT_BYTES];
    size_t length;
    const dxk_status status = dxk_confusion_save(table, bytes, sizeof bytes, &length);
    if (status != DXK_OK) return status;

    const page *newer = newer_page();
    page *older = &flash[newer == &flash[0]];
    const uint32_t sequence = is_whole(newer) ? newer->seal[0] + 1 : 1;
    const uint32_t seal[2] = {sequence, ~sequence};
    flash_erase(older);
    flash_program(older->snapshot, bytes, length);
    flash_program(older->seal, seal, sizeof seal);
    return DXK_OK;
}

/* On a new device this gives DXK_ERR_SNAPSHOT_ERASED, and leaves the table as it was. */
static dxk_status restore(dxk_confusion *table) {
    const page *newer = newer_page();
    return dxk_confusion_load(table, newer->snapshot, sizeof newer->snapshot);
}

static bool record_and_store(dxk_confusion *table) {
    return dxk_confusion_record(table, DXK_CALL_POSITIVE, DXK_TRUTH_POSITIVE) == DXK_OK && store(table) == DXK_OK;
}

int main(void) {
    const size_t bytes_in_a_save = 2 * sizeof(page);
    for (size_t cut = 0; cut <= bytes_in_a_save; cut++) {
        dxk_confusion table;
        dxk_counts counts;
        memset(flash, 0xFF, sizeof flash);
        bytes_until_power_fails = SIZE_MAX;
        if (dxk_confusion_init(&table, 1) != DXK_OK || restore(&table) != DXK_ERR_SNAPSHOT_ERASED) return 1;
        if (!record_and_store(&table) || !record_and_store(&table)) return 1;

        bytes_until_power_fails = cut;
        if (!record_and_store(&table)) return 1;

        if (restore(&table) != DXK_OK || dxk_confusion_counts(&table, &counts) != DXK_OK) return 1;
        const bool is_new = counts.true_positives == 3, is_old = counts.true_positives == 2;
        if (!is_new && !(is_old && cut < bytes_in_a_save)) return 1;
    }
    printf("every cut left the old table or the new one\n");
    return 0;
}
