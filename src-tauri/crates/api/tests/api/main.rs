mod fuzz;
mod results;
mod settings;
