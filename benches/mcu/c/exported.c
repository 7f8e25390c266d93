/* The header's functions are static, so these make them callable from Rust. */
#include "model.h"
#include "thermistor.h"

float exported_mean(const float inputs[MODEL_INPUTS])
{
    return model_predict_mean(inputs);
}

void exported_predict(const float inputs[MODEL_INPUTS], model_prediction *prediction)
{
    *prediction = model_predict(inputs);
}

float exported_celsius(float ohms)
{
    return thermistor_predict_mean(&ohms);
}

int32_t exported_millidegrees(int32_t ohms)
{
    return thermistor_predict_integer(ohms);
}
