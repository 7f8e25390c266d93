// A scale with temperature compensation, which is tared and spanned over the serial port and keeps that in EEPROM.
// It reads an HX711 on pins 2 and 3, and a TMP36 on A0. Send one of these lines at 9600 baud:
//
//   t       the pan is empty
//   s 500   it holds 500 g
//   c       return to the factory's calibration
//   w       only weigh

#include <EEPROM.h>
#include "scale.h" // from: picogp export model.json --learnable -o scale.h

const int DATA_PIN = 2, CLOCK_PIN = 3;

scale_unit unit;
// Saves take turns between two slots, so a power cut can spoil only the newest.
int newest_slot = 1;

float read_counts() {
  while (digitalRead(DATA_PIN) == HIGH) {}
  long counts = 0;
  for (int bit = 0; bit < 25; bit++) {
    digitalWrite(CLOCK_PIN, HIGH);
    digitalWrite(CLOCK_PIN, LOW);
    // The 25th pulse only selects the gain.
    if (bit < 24) counts = 2 * counts + digitalRead(DATA_PIN);
  }
  return counts < 0x800000 ? counts : counts - 0x1000000;
}

float read_celsius() {
  return analogRead(A0) * (500.0 / 1024) - 50;
}

void load() {
  uint8_t record[SCALE_UNIT_SAVED_SIZE];
  for (int slot = 0; slot < 2; slot++) {
    EEPROM.get(slot * sizeof record, record);
    if (scale_unit_load_newer(&unit, record, sizeof record) == SCALE_UNIT_OK) newest_slot = slot;
  }
}

void save() {
  uint8_t record[SCALE_UNIT_SAVED_SIZE] = {};
  scale_unit_save(&unit, record);
  newest_slot = 1 - newest_slot;
  EEPROM.put(newest_slot * sizeof record, record);
}

void setup() {
  Serial.begin(9600);
  pinMode(CLOCK_PIN, OUTPUT);
  scale_unit_init(&unit);
  load();
}

void loop() {
  char line[16] = {};
  if (!Serial.available() || !Serial.readBytesUntil('\n', line, sizeof line - 1)) return;
  line[strcspn(line, "\r")] = 0;
  const float inputs[] = {read_counts(), read_celsius()};

  // A command must fill its line, or "s 1 000" would be a span of 1 g.
  char *end = line + 1;
  const float grams = line[0] == 's' ? strtod(line + 1, &end) : 0;
  if (strcmp(line, "t") == 0 || (end > line + 1 && *end == 0)) {
    const int status = scale_unit_observe(&unit, inputs, grams);
    if (status == SCALE_UNIT_OK) save();
    else if (status == SCALE_UNIT_SLIPPED_DECIMAL_POINT) Serial.print(F("refused, check the decimal point: "));
    else Serial.print(F("refused, that cannot be on the pan: "));
  } else if (strcmp(line, "c") == 0) {
    scale_unit_clear(&unit);
    save();
  }

  const scale_prediction weight = scale_unit_predict(&unit, inputs);
  Serial.print(weight.mean, 1);
  Serial.print(F(" +/- "));
  Serial.print(SCALE_STD_DEVS_95 * weight.observed_std_dev, 1);
  Serial.println(F(" g"));
}
