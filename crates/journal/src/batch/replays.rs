//! Lets many small replays share a draw call.
//!
//! Their records stay where they are, in the heap. The draw call walks a list of links instead,
//! each of which stands for a few records of one replay.
//!
//! ```text
//! link       [first texel in the heap, records, replay, 0]
//! replay     [start of its table in the heap, clip, list of textures, 0], then 4 texels of matrix
//! ```

use super::Plan;
use crate::log::{Log, Primitive};
use crate::record::{RECORDS_PER_LINK, Record};

/// Above this many records, the links of a replay would cost more than a draw call of its own.
pub(super) const MAX_LINKED_RECORDS: u32 = 2048;

/// Records that a link lacks are drawn as nothing. That is cheap for a quad, but not for a mesh.
pub(super) fn records_per_link(primitive: &Primitive) -> u32 {
    if matches!(primitive, Primitive::Mesh(_)) { 1 } else { RECORDS_PER_LINK }
}

/// Writes the links of each group of several replays, and has the group count what they stand for.
pub(super) fn link(plan: &mut Plan, log: &mut Log) {
    if log.replays.is_empty() {
        return;
    }
    for index in 0..plan.groups().len() {
        let group = &plan.groups()[index];
        let state = &log.states[group.state];
        if !state.is_replay || group.count == 1 {
            continue;
        }
        let per_link = records_per_link(&state.primitive);
        let replays = || plan.spans(group).flatten().map(|replay| &log.replays[replay as usize]);
        let first_replay = log.table.next_index();
        for replay in replays() {
            log.table.push(&[[replay.table_start, replay.clip, replay.textures, 0]]);
            log.table.push_matrix(&replay.model);
        }
        let first_link = log.table.next_index();
        for (replay, address) in replays().zip((first_replay..).step_by(5)) {
            let link = |link: u32| {
                let first = link * per_link;
                [replay.first_texel + first * Record::TEXELS, replay.count - first, address, 0]
            };
            log.table.extend((0..replay.count.div_ceil(per_link)).map(link));
        }
        let count = (log.table.next_index() - first_link) * per_link;
        plan.set_links(index, first_link, count);
    }
}
