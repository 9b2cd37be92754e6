#include "analysis/inference/Inference.h"
