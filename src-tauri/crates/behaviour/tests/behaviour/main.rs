//! The checks against the apps in `tests/apps`, whole and broken, in real Chromium.

mod counter;
mod hello;
mod loading;
mod movable_box;
mod rig;
mod tetris;
mod todo;
