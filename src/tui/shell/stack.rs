//! The open screens, the newest on top.

use crate::tui::context::{Context, Flow, Layer, Scope, Screen};
use crate::tui::keys::Command;
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::Event;
use ratatui::layout::Rect;

#[derive(Default)]
pub struct Stack {
    screens: Vec<Box<dyn Screen>>,
    /// Where the open project's queue lies. Everything above it belongs to the project too.
    queue_at: Option<usize>,
}

impl Stack {
    pub fn top(&self) -> Option<&dyn Screen> {
        self.screens.last().map(|screen| &**screen)
    }

    pub fn top_mut(&mut self) -> Option<&mut Box<dyn Screen>> {
        self.screens.last_mut()
    }

    pub fn scope(&self) -> Scope {
        if self.queue_at.is_some() {
            Scope::Project
        } else {
            Scope::NoProject
        }
    }

    pub fn is_at_queue(&self) -> bool {
        self.queue_at.is_some_and(|at| at + 1 == self.screens.len())
    }

    /// Whether going back from here ends the program.
    pub fn is_at_bottom(&self) -> bool {
        self.screens.len() <= 1
    }

    /// The command that opened the view which the user is in, or came from.
    pub fn view(&self) -> Option<Command> {
        self.screens
            .iter()
            .rev()
            .find_map(|screen| screen.opened_by())
    }

    pub fn push(&mut self, screen: Box<dyn Screen>, cx: &mut Context) {
        self.tell_top(&Event::Hidden, cx);
        self.screens.push(screen);
        self.tell_top(&Event::Shown, cx);
    }

    pub fn pop(&mut self, cx: &mut Context) {
        self.screens.pop();
        self.tell_top(&Event::Shown, cx);
    }

    pub fn push_queue(&mut self, queue: Box<dyn Screen>, cx: &mut Context) {
        self.close_project_screens();
        self.queue_at = Some(self.screens.len());
        self.push(queue, cx);
    }

    pub fn close_project_screens(&mut self) {
        if let Some(at) = self.queue_at.take() {
            self.screens.truncate(at);
        }
    }

    pub fn close_all_above_queue(&mut self) {
        if let Some(at) = self.queue_at {
            self.screens.truncate(at + 1);
        }
    }

    pub fn tell_top(&mut self, event: &Event, cx: &mut Context) {
        if let Some(top) = self.screens.last_mut() {
            top.update(event, cx);
        }
    }

    /// Tells the open project's screens, or all if there is none. Only the top one can close by that.
    pub fn tell(&mut self, event: &Event, cx: &mut Context) {
        let mut flow = Flow::Stay;
        for screen in &mut self.screens[self.queue_at.unwrap_or(0)..] {
            flow = screen.update(event, cx);
        }
        if flow == Flow::Close {
            self.pop(cx);
        }
    }

    /// The top screen, and those that show around it.
    fn first_visible(&self) -> usize {
        self.screens
            .iter()
            .rposition(|screen| screen.layer() == Layer::Whole)
            .unwrap_or(0)
    }

    pub fn fit(&mut self, area: Rect, cx: &Context) {
        let first = self.first_visible();
        for screen in &mut self.screens[first..] {
            screen.fit(area, cx);
        }
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        for screen in &self.screens[self.first_visible()..] {
            if screen.layer() == Layer::Dialog {
                canvas.fade(area);
            }
            screen.draw(area, canvas, cx);
        }
    }
}
