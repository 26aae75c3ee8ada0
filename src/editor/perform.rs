//! What each action does.

use super::actions::Action;
use super::app::{App, Pane};
use super::dialogs::{Leaving, Purpose};
use super::grouping::Places;
use super::palette::{Link, Palette};
use super::{canvas, fields, theme};
use crate::document::{Table, Value, Wire};
use crate::render::Style;
use eframe::egui::*;
use smol_str::SmolStr;

pub fn numbers(place: Pos2) -> [f64; 2] {
    [place.x.into(), place.y.into()]
}

impl App {
    /// The pointer, if it is over the canvas.
    fn on_canvas(&self, ctx: &Context) -> Option<Pos2> {
        ctx.pointer_latest_pos()
            .filter(|pointer| self.maximised != Some(Pane::View) && self.canvas.view.rect.contains(*pointer))
    }

    /// Where on screen something new should go.
    pub fn drop_point(&self, ctx: &Context) -> Pos2 {
        self.on_canvas(ctx).unwrap_or(self.canvas.view.rect.center() - vec2(150.0, 100.0))
    }

    fn places(&self) -> Places {
        self.canvas.cards.iter().map(|card| (card.name.clone(), numbers(card.at))).collect()
    }

    pub fn add_node(&mut self, name: &str, fields: Table, at: Pos2, link: &Link) {
        let beside = |wire: &Wire| {
            self.canvas.card(&self.session, &wire.node).map(|card| card.rect().right_top() + vec2(60.0, 0.0))
        };
        let (wanted, source) = match link {
            Link::After(wire) => (beside(wire), Some(wire)),
            Link::From(wire) => (None, Some(wire)),
            Link::Into(_) => (Some(self.canvas.view.to_canvas(at) - vec2(200.0, 0.0)), None),
            Link::Nothing | Link::Find => (None, None),
        };
        let place = self.canvas.free_place(wanted.unwrap_or(self.canvas.view.to_canvas(at)));
        if let (Some(name), Link::Into(socket)) =
            (self.session.add_node(name, fields, numbers(place), source), link)
        {
            self.session.feed(&name, socket);
        }
        self.canvas.reveal(place);
    }

    pub fn perform(&mut self, action: Action, ctx: &Context) {
        if !action.is_possible(&self.session) {
            return;
        }
        self.is_welcoming &= matches!(action, Action::Shortcuts | Action::Open | Action::Theme);
        let (places, at, on_canvas) = (self.places(), self.drop_point(ctx), self.on_canvas(ctx).is_some());
        let (session, viewport) = (&mut self.session, &mut self.viewport);
        let (selection, wire) =
            (session.selection.clone(), session.selected().map(|node| Wire { node, output: None }));
        match action {
            Action::New => self.files.leave(Leaving::New, session),
            Action::Open => self.files.leave(Leaving::Open, session),
            Action::Quit => self.files.leave(Leaving::Quit, session),
            Action::Save => self.files.save(None, session),
            Action::SaveAs => self.files.ask(Purpose::Save(None), session),
            Action::Export => self.files.ask(Purpose::Export, session),
            Action::ExportAgain => self.files.export_again(session),
            Action::Undo => session.undo(),
            Action::Redo => session.redo(),
            Action::Copy => ctx.copy_text(session.copied(&places)),
            Action::Cut => {
                [Action::Copy, Action::Delete].into_iter().for_each(|action| self.perform(action, ctx))
            }
            Action::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::AddNode => {
                self.palette = Some(Palette::new(session, at, wire.map_or(Link::Nothing, Link::After)))
            }
            Action::Find => self.palette = Some(Palette::new(session, at, Link::Find)),
            Action::SelectAll => {
                session.selection = session.graph().nodes().map(|(name, _)| name.clone()).collect()
            }
            Action::Note => session.edit(|graph| {
                let text = if selection.is_empty() { "A note" } else { "A frame" };
                fields::open(
                    ctx,
                    canvas::notes::field_id(&graph.add_note(
                        text,
                        numbers(self.canvas.view.to_canvas(at)),
                        &selection,
                    )),
                );
            }),
            Action::Tidy => self.canvas.tidy(session),
            Action::Output => wire.iter().for_each(|wire| session.toggle_output(wire)),
            Action::Preview => session.set_preview(wire.filter(|wire| session.preview() != Some(wire))),
            Action::Bypass => session.edit(|graph| {
                let bypass =
                    !selection.iter().all(|name| graph.node(name).is_some_and(|node| node.is_bypassed()));
                selection
                    .iter()
                    .for_each(|name| graph.put_input(name, "bypass", bypass.then_some(Value::Flag(true))));
            }),
            Action::Rename => wire.iter().for_each(|wire| fields::open(ctx, Id::new(("name", &wire.node)))),
            Action::Duplicate => {
                let below = |name: &SmolStr| {
                    places.get(name).map_or([0.0; 2], |place| place.map(|along| along + 40.0))
                };
                session.duplicate(&selection.iter().map(below).collect::<Vec<_>>());
            }
            Action::Delete => session.edit(|graph| graph.remove_nodes(&selection)),
            Action::Dissolve => session.dissolve(),
            Action::Group => session.group_selection(&places),
            Action::Ungroup => session.ungroup(&places),
            Action::Enter => session.follow([session.trail(), &selection].concat()),
            Action::Leave => session.follow(session.trail()[..session.trail().len() - 1].to_vec()),
            Action::Draw(outline) => {
                self.maximised.take_if(|pane| *pane == Pane::Graph);
                session.selection.clear();
                viewport.start_sketch(outline, session);
            }
            Action::LookFrom(viewpoint) => viewport.look_from(viewpoint, session),
            Action::Frame if on_canvas => self.canvas.frame(&selection),
            Action::FrameAll if on_canvas => self.canvas.frame(&[]),
            Action::Frame | Action::FrameAll => viewport.frame(session, action == Action::Frame),
            Action::NextStyle => {
                viewport.look.style = Style::ALL[(viewport.look.style as usize + 1) % Style::ALL.len()].0
            }
            Action::Section => viewport.toggle_section(session),
            Action::Tape => viewport.toggle_tape(),
            Action::Figure => viewport.shows_figure ^= true,
            Action::Maximise => {
                self.maximised = self.maximised.xor(Some(if on_canvas { Pane::Graph } else { Pane::View }))
            }
            Action::Items => self.shows_items ^= true,
            Action::Schedule => self.schedule.is_open ^= true,
            Action::Rebuild => session.rebuild(),
            Action::Theme => {
                self.preferences.is_dark ^= true;
                theme::install(ctx, self.preferences.is_dark);
            }
            Action::Welcome => self.is_welcoming = true,
            Action::Shortcuts => self.shows_shortcuts ^= true,
        }
    }
}
