// Keeps a unit in two of ESPHome's preferences. Saves take turns between them, so a power cut can spoil only the newest.

#pragma once

#include "esphome/core/helpers.h"
#include "esphome/core/preferences.h"
#include "pressure.h"

namespace calibration {

struct Record {
  uint8_t bytes[PRESSURE_UNIT_SAVED_SIZE];
};

inline pressure_unit unit;
inline esphome::ESPPreferenceObject slots[2];
inline int newest_slot = 1;

inline void load() {
  pressure_unit_init(&unit);
  for (int slot = 0; slot < 2; slot++) {
    const uint32_t key = esphome::fnv1_hash("pressure_unit") + slot;
    slots[slot] = esphome::global_preferences->make_preference<Record>(key, /* in flash */ true);
    Record record;
    if (slots[slot].load(&record) &&
        pressure_unit_load_newer(&unit, record.bytes, sizeof record) == PRESSURE_UNIT_OK) {
      newest_slot = slot;
    }
  }
}

inline void save() {
  Record record{};
  pressure_unit_save(&unit, record.bytes);
  newest_slot = 1 - newest_slot;
  slots[newest_slot].save(&record);
  // Otherwise it would reach the flash only a minute later.
  esphome::global_preferences->sync();
}

// Returns "done", or why the reading was refused.
inline const char *observe(const float *inputs, float reference) {
  const int status = pressure_unit_observe(&unit, inputs, reference);
  if (status == PRESSURE_UNIT_OK) save();
  return pressure_unit_message(status);
}

inline void clear() {
  pressure_unit_clear(&unit);
  save();
}

}  // namespace calibration
