//! The looks of the pointer, which are those of CSS.

/// The look of the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cursor {
    /// The usual arrow.
    #[default]
    Arrow,
    /// Over a link or button.
    Hand,
    /// Over text.
    Text,
    /// For picking a point.
    Crosshair,
    /// Over something that can be dragged.
    Grab,
    /// While dragging.
    Grabbing,
    /// Over an edge that moves left and right.
    ResizeHorizontal,
    /// Over an edge that moves up and down.
    ResizeVertical,
    /// While busy.
    Wait,
    /// Over something that is disabled.
    NotAllowed,
    /// Over something that moves in any direction.
    Move,
    /// Over a bottom left or top right corner.
    ResizeRising,
    /// Over a top left or bottom right corner.
    ResizeFalling,
    /// Over the border between two columns.
    ResizeColumn,
    /// Over the border between two rows.
    ResizeRow,
    /// While busy, but still taking input.
    Progress,
    /// Over something that has help.
    Help,
    /// Over something that has a menu.
    ContextMenu,
    /// Over the cells of a table.
    Cell,
    /// Over text that runs downwards.
    VerticalText,
    /// While dragging, where a drop would copy.
    Copy,
    /// While dragging, where a drop would link.
    Alias,
    /// While dragging, where a drop would do nothing.
    NoDrop,
    /// Over something that scrolls in any direction.
    AllScroll,
    /// Where a click enlarges.
    ZoomIn,
    /// Where a click reduces.
    ZoomOut,
    /// None at all.
    Hidden,
}
