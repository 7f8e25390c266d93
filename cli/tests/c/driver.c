/*
 * Prints an exported model's answer to each query, as `picogp predict` or `picogp invert` does.
 * case.h has the queries, and says which functions the header has.
 */
#include "model.h"
/* Twice, and beside another. */
#include "model.h"
#include "other.h"

#include "case.h"

#ifdef __AVR__
/* It is only compiled. */
volatile REAL sink;
#define PRINT(value) (sink = (value))
#else
#include <stdio.h>
#define PRINT(value) printf("%.17g\n", (double)(value))
#endif

static void answer(const REAL *query)
{
#if defined(INVERSE) && defined(ERROR_BARS)
    model_inverse inverse = {(REAL)NAN, (REAL)NAN};
    (void)model_invert(INVERSE, &inverse);
    PRINT(inverse.value);
    PRINT(inverse.std_dev);
#elif defined(INVERSE)
    REAL value = (REAL)NAN;
    (void)model_invert_mean(INVERSE, &value);
    PRINT(value);
#else
#ifdef MODEL_TARGETS
    enum { TARGETS = MODEL_TARGETS };
    REAL means[TARGETS];
    model_predict_mean(query, means);
#else
    enum { TARGETS = 1 };
    const REAL means[] = {model_predict_mean(query)};
#endif
#if defined(ERROR_BARS) && defined(MODEL_TARGETS)
    model_prediction predictions[TARGETS];
    model_predict(query, predictions);
#elif defined(ERROR_BARS)
    const model_prediction predictions[] = {model_predict(query)};
#endif
    for (int target = 0; target < TARGETS; target++) {
        PRINT(means[target]);
#ifdef ERROR_BARS
        PRINT(predictions[target].mean);
        PRINT(predictions[target].std_dev);
        PRINT(predictions[target].observed_std_dev);
#endif
    }
    PRINT((REAL)model_is_in_range(query));
#endif
}

int main(void)
{
#ifdef __AVR__
    const REAL query[MODEL_INPUTS] = {sink};
    answer(query);
#else
    for (size_t row = 0; row < sizeof queries / sizeof queries[0]; row++) {
        answer(queries[row]);
    }
#endif
    return model_self_test() + other_self_test();
}
