//! Nodes call their children, so a deep tree needs a deep stack. A count of the calls in progress
//! turns a tree that is too deep into an error, and lets it be dropped a part at a time.

use std::cell::{Cell, RefCell};

use crate::node::Item;
use crate::{FrameError, Node};

/// How deep a drop goes before it leaves the rest for later.
const DROP_DEPTH: u32 = 64;

thread_local! {
    // Neither a user's item nor `drop` can pass these on as arguments. Between calls they are
    // empty.
    static CALLS: Cell<u32> = const { Cell::new(0) };
    static DROPS: Cell<u32> = const { Cell::new(0) };
    static LEFT_FOR_LATER: RefCell<Vec<Item>> = const { RefCell::new(Vec::new()) };
}

/// One level of calls, for as long as it lives.
pub(crate) struct Level(());

impl Level {
    pub(crate) fn enter() -> Result<Self, FrameError> {
        if CALLS.get() >= Node::MAX_DEPTH {
            return Err(FrameError::TooDeep);
        }
        CALLS.set(CALLS.get() + 1);
        Ok(Self(()))
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        CALLS.set(CALLS.get() - 1);
    }
}

/// Drops `item` and all that is below it, on a stack of bounded depth.
pub(crate) fn drop_item(item: Item) {
    let depth = DROPS.get();
    if depth >= DROP_DEPTH {
        // While the thread ends, the list may be gone, and then the item is dropped here.
        _ = LEFT_FOR_LATER.try_with(|later| later.borrow_mut().push(item));
        return;
    }
    DROPS.set(depth + 1);
    drop(item);
    if depth == 0 {
        while let Ok(Some(item)) = LEFT_FOR_LATER.try_with(|later| later.borrow_mut().pop()) {
            drop(item);
        }
    }
    DROPS.set(depth);
}
