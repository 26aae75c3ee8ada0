//! Work on a thread of its own, whose panic can be told to the user.

use crate::base::{cancel::Cancel, guard::guarded};
use eframe::egui::Context;
use std::thread::JoinHandle;

pub struct Background<T>(JoinHandle<Result<T, String>>);

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(|| guarded(work)))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for it. A panic gives its message.
    pub fn join(self) -> Result<T, String> {
        self.0.join().unwrap_or_else(|_| Err("its thread failed".to_owned()))
    }
}

/// A value that is worked out in the background, and again whenever what it depends on changes.
pub struct Latest<Key, T> {
    /// Of `value`, and of the work under way.
    keys: [Option<Key>; 2],
    value: Option<Result<T, String>>,
    under_way: Option<(Background<T>, Cancel)>,
}

impl<Key, T> Default for Latest<Key, T> {
    fn default() -> Self {
        Self { keys: [None, None], value: None, under_way: None }
    }
}

impl<Key: PartialEq, T: Send + 'static> Latest<Key, T> {
    /// Call it on each frame. `prepare` is called only if there is work to do, and gives that work.
    pub fn update<Work>(&mut self, ctx: &Context, key: Key, prepare: impl FnOnce() -> Work)
    where
        Work: FnOnce(&Cancel) -> T + Send + 'static,
    {
        if let Some((work, cancel)) = self.under_way.take_if(|(work, _)| work.is_finished())
            && cancel.check().is_ok()
        {
            self.value = Some(work.join());
            self.keys[0] = self.keys[1].take();
            // Panes that were drawn earlier in this frame may show it too.
            ctx.request_repaint();
        }
        match &self.under_way {
            Some((_, cancel)) if self.keys[1].as_ref() != Some(&key) => cancel.cancel(),
            None if self.keys[0].as_ref() != Some(&key) => {
                let work = prepare();
                let cancel = Cancel::default();
                let own = cancel.clone();
                self.under_way = Some((Background::spawn(move || work(&own)), cancel));
                self.keys[1] = Some(key);
            }
            _ => {}
        }
        if self.is_busy() {
            ctx.request_repaint_after_secs(0.03);
        }
    }

    /// While it is, `value` is an earlier one.
    pub fn is_busy(&self) -> bool {
        self.under_way.is_some()
    }

    /// A panic gives its message.
    pub fn value(&self) -> Option<&Result<T, String>> {
        self.value.as_ref()
    }
}

impl<Key, T> Drop for Latest<Key, T> {
    fn drop(&mut self) {
        self.under_way.iter().for_each(|(_, cancel)| cancel.cancel());
    }
}
