//! Lets the draws of several layers share a draw call. Each layer has another offset to its place
//! on the page, so such a call has a list in the table, with two offsets in a texel.

use glam::Vec2;

use super::Plan;
use crate::log::Log;
use crate::needs::Needs;

/// Writes the list of each group that needs one.
pub(super) fn write(plan: &mut Plan, log: &mut Log, list: &mut Vec<Vec2>) {
    for index in 0..plan.groups().len() {
        let group = &plan.groups()[index];
        if !group.usage.needs.has(Needs::OFFSETS) {
            continue;
        }
        list.clear();
        for (place, count) in plan.places(group) {
            list.extend(std::iter::repeat_n(log.passes().offset_px(place), count));
        }
        list.resize(list.len().next_multiple_of(2), Vec2::ZERO);
        plan.set_offsets(index, log.table.push(bytemuck::cast_slice(list)));
    }
}
