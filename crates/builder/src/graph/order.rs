//! Depth-first order, with a stack of its own so that a chain may be of any length.

/// Nodes that lead round to the first of them.
pub(super) struct Cycle(pub(super) Vec<usize>);

#[derive(Clone, Copy)]
enum Mark {
    New,
    /// At this depth of the stack.
    Open(usize),
    Done,
}

/// Every node, each after all that it links to.
pub(super) fn inputs_first(links: &[Vec<usize>]) -> Result<Vec<usize>, Cycle> {
    let mut marks = vec![Mark::New; links.len()];
    let mut order = Vec::with_capacity(links.len());
    let mut stack: Vec<(usize, std::slice::Iter<'_, usize>)> = Vec::new();
    let mut starts = 0..links.len();
    loop {
        let next = match stack.last_mut() {
            Some((_, inputs)) => inputs.next().copied(),
            None => starts.next(),
        };
        match next.map(|node| (node, marks[node])) {
            Some((node, Mark::New)) => {
                marks[node] = Mark::Open(stack.len());
                stack.push((node, links[node].iter()));
            }
            Some((_, Mark::Open(depth))) => {
                return Err(Cycle(stack[depth..].iter().map(|(node, _)| *node).collect()));
            }
            Some((_, Mark::Done)) => {}
            None => {
                let Some((node, _)) = stack.pop() else { return Ok(order) };
                marks[node] = Mark::Done;
                order.push(node);
            }
        }
    }
}
