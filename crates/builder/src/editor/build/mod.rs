//! Builds the document on a thread of its own, so that the window never waits.

mod samples;
mod workshop;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::Waker;
use std::time::{Duration, Instant};

use daybook::Id;
use daybook::mesh::BakeProgress;

use self::workshop::Workshop;
use crate::stamps::Stamps;
use crate::{Loader, Scene, SceneParam, Type};

/// An outdated build may run this long. If each were cancelled at once, a drag would show no
/// picture at all.
pub(crate) const GRACE: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
    /// The node to make a picture of.
    pub(crate) shown: Option<String>,
    /// How often the files on the disk have changed.
    pub(crate) revision: u64,
}

/// One node as a scene that is ready to draw.
#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) order: Order,
    pub(crate) scene: Scene,
    /// It stays the same while the node and its inputs do.
    pub(crate) id: Id,
}

/// What building found out about the whole file.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) notes: HashMap<String, Note>,
    /// Those that are in no node.
    pub(crate) mistakes: Vec<String>,
    pub(crate) params: Vec<SceneParam>,
    pub(crate) stamps: Stamps,
}

/// What it found out about one node. One that waits for a broken input has neither a mistake nor a
/// time.
#[derive(Default)]
pub(crate) struct Note {
    pub(crate) output: Option<Type>,
    pub(crate) mistake: Option<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) triangles: Option<u64>,
    pub(crate) time: Option<Duration>,
}

enum Report {
    Picture(Box<Picture>),
    /// There is no survey if the build was cancelled.
    Finished(Option<Survey>),
}

struct Running {
    order: Order,
    progress: BakeProgress,
    start: Instant,
    has_picture: bool,
}

pub(crate) struct Builds {
    pub(crate) survey: Survey,
    /// The last good one.
    pub(crate) picture: Option<Picture>,
    finished: Option<Order>,
    running: Option<Running>,
    orders: Sender<(Order, BakeProgress, Waker)>,
    reports: Receiver<Report>,
}

impl Builds {
    pub(crate) fn new(loader: Loader) -> Self {
        let ((orders, queue), (sender, reports)) =
            (channel::<(Order, BakeProgress, Waker)>(), channel());
        std::thread::spawn(move || {
            let mut workshop = Workshop::new(loader);
            for (order, progress, waker) in queue {
                let send = |report| sender.send(report).map_or((), |()| waker.wake_by_ref());
                send(Report::Finished(
                    workshop
                        .run(&order, &progress, |picture| send(Report::Picture(picture.into()))),
                ));
            }
        });
        Self {
            survey: Survey::default(),
            picture: None,
            finished: None,
            running: None,
            orders,
            reports,
        }
    }

    /// Takes in what has been built, and sees that `wanted` is built next.
    pub(crate) fn update(&mut self, wanted: &Order, waker: Waker) {
        for report in self.reports.try_iter() {
            match report {
                Report::Picture(picture) => {
                    self.running.iter_mut().for_each(|running| running.has_picture = true);
                    self.picture = Some(*picture);
                }
                Report::Finished(survey) => {
                    self.finished = self
                        .running
                        .take()
                        .map(|running| running.order)
                        .filter(|_| survey.is_some());
                    survey.into_iter().for_each(|survey| self.survey = survey);
                }
            }
        }
        match &self.running {
            Some(running)
                if running.order != *wanted
                    && (running.has_picture || running.start.elapsed() > GRACE) =>
            {
                running.progress.cancel();
            }
            None if self.finished.as_ref() != Some(wanted) => {
                let (order, progress) = (wanted.clone(), BakeProgress::default());
                self.orders.send((order.clone(), progress.clone(), waker)).ok();
                self.running =
                    Some(Running { order, progress, start: Instant::now(), has_picture: false });
            }
            _ => {}
        }
    }

    /// How long the present build has been running, if one is.
    pub(crate) fn busy_for(&self) -> Option<Duration> {
        self.running.as_ref().map(|running| running.start.elapsed())
    }
}

impl Drop for Builds {
    fn drop(&mut self) {
        self.running.iter().for_each(|running| running.progress.cancel());
    }
}
