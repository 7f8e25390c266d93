/* The header's functions are static, so these make them callable from Rust. */
#include "model.h"

float exported_mean(const float inputs[MODEL_INPUTS])
{
    return model_predict_mean(inputs);
}

void exported_predict(const float inputs[MODEL_INPUTS], model_prediction *prediction)
{
    *prediction = model_predict(inputs);
}
