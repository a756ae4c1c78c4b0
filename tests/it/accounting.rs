//! Every line of an imported file is accounted for.
