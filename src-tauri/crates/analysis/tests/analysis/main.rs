mod exports;
mod factors;
mod fixture;
mod matrix;
mod rate;
mod reference;
mod simulation;
