//! A card as an egui-graph-edit node, with fields that can be edited.
//!
//! The crate's widget lays the node out and draws its body and ports. It is given a graph of one node, because
//! the document owns the real one, and the canvas does its own selecting and wiring.

use super::cards::{Card, GAP, MARGIN, ROW, Role, WIDTH};
use super::paint::{background, label_rect, paint_label};
use crate::document::{Node, Value};
use crate::editor::wording::worded;
use crate::editor::{theme, widgets};
use crate::node::PortType;
use eframe::egui::{Color32, Id, Pos2, Rect, Sense, Ui, UiBuilder, Vec2, vec2};
use egui_graph_edit as graph_edit;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::marker::PhantomData;

/// What the user did to a card's fields.
#[derive(Default)]
pub struct Touched {
    pub edit: Option<(SmolStr, Value)>,
    /// The pointer is over a field, so a press there is not the canvas's.
    pub in_field: bool,
    /// Where the widget drew its ports.
    #[cfg(test)]
    pub ports: Vec<Pos2>,
}

struct Showing<'a> {
    card: &'a Card,
    node: Node<'a>,
    /// On screen.
    rect: Rect,
    zoom: f32,
    touched: Touched,
}

#[derive(PartialEq, Eq)]
struct PortKind(Option<PortType>);

/// The index of one of the card's rows.
#[derive(Default)]
struct RowAt<'a>(usize, PhantomData<Showing<'a>>);

struct CardBody<'a>(PhantomData<Showing<'a>>);

#[derive(Clone, Debug)]
enum NoResponse {}

impl graph_edit::UserResponseTrait for NoResponse {}

type CardGraph<'a> = graph_edit::Graph<CardBody<'a>, PortKind, RowAt<'a>>;
type Responses<'a> = Vec<graph_edit::NodeResponse<NoResponse, CardBody<'a>>>;

impl graph_edit::DataTypeTrait<Showing<'_>> for PortKind {
    fn data_type_color(&self, _: &mut Showing) -> Color32 {
        theme::port(self.0)
    }

    fn name(&self) -> Cow<'_, str> {
        self.0.map(|carries| carries.to_string()).unwrap_or_default().into()
    }
}

fn take_row(ui: &mut Ui, zoom: f32) -> Rect {
    ui.allocate_space(vec2(WIDTH - 2.0 * MARGIN, ROW - GAP) * zoom).1
}

impl<'a> graph_edit::WidgetValueTrait for RowAt<'a> {
    type Response = NoResponse;
    type UserState = Showing<'a>;
    type NodeData = CardBody<'a>;

    fn value_widget(
        &mut self,
        _: &str,
        _: graph_edit::NodeId,
        ui: &mut Ui,
        showing: &mut Showing,
        _: &CardBody,
    ) -> Vec<NoResponse> {
        let card = showing.card;
        let rect = take_row(ui, showing.zoom);
        let row = &card.rows[self.0];
        paint_label(ui.painter(), rect, card, row, showing.zoom);
        let Some(input) = card.spec.as_ref().and_then(|spec| spec.input(&row.socket.input)) else {
            return Vec::new();
        };
        let id = Id::new((&card.name, self.0, &input.name));
        let label = label_rect(rect, card, row);
        ui.interact(label, id.with("label"), Sense::hover())
            .on_hover_ui(|ui| widgets::explanation(ui, &input.name, &input.explained()));
        if let Role::Value(_) = row.role {
            let field = rect.with_min_x(label.right());
            let value = showing.node.get(&input.name).unwrap_or(&input.default);
            showing.touched.in_field |= ui.rect_contains_pointer(field);
            if let Some(value) = widgets::input(
                ui,
                field,
                id,
                &format!("{} of {}", worded(&input.name), card.name),
                input,
                value,
            ) {
                showing.touched.edit = Some((input.name.clone(), value));
            }
        }
        Vec::new()
    }
}

impl<'a> graph_edit::NodeDataTrait for CardBody<'a> {
    type Response = NoResponse;
    type UserState = Showing<'a>;
    type DataType = PortKind;
    type ValueType = RowAt<'a>;

    /// The crate has colours of its own for a body, so the theme's are painted over them before any row.
    fn top_bar_ui(
        &self,
        ui: &mut Ui,
        _: graph_edit::NodeId,
        _: &CardGraph<'a>,
        showing: &mut Showing,
    ) -> Responses<'a> {
        background(ui.painter(), showing.rect, showing.zoom);
        Vec::new()
    }

    fn output_ui(
        &self,
        ui: &mut Ui,
        _: graph_edit::NodeId,
        _: &CardGraph<'a>,
        showing: &mut Showing,
        _: &str,
    ) -> Responses<'a> {
        take_row(ui, showing.zoom);
        Vec::new()
    }

    fn bottom_ui(
        &self,
        ui: &mut Ui,
        _: graph_edit::NodeId,
        _: &CardGraph<'a>,
        showing: &mut Showing,
    ) -> Responses<'a> {
        ui.add_space(12.0 * showing.zoom);
        Vec::new()
    }

    fn can_delete(&self, _: graph_edit::NodeId, _: &CardGraph<'a>, _: &mut Showing) -> bool {
        false
    }

    fn can_flip(&self, _: graph_edit::NodeId, _: &CardGraph<'a>, _: &mut Showing) -> bool {
        false
    }
}

/// The style for cards at a zoom.
pub fn pan_zoom(ui: &Ui, zoom: f32) -> graph_edit::PanZoom {
    let mut style = (**ui.style()).clone();
    style.text_styles.values_mut().for_each(|font| *font = theme::scaled(theme::body(), zoom));
    style.spacing.item_spacing = Vec2::splat(GAP * zoom);
    style.spacing.interact_size = Vec2::splat((ROW - GAP) * zoom);
    style.spacing.icon_width *= zoom;
    style.spacing.icon_width_inner *= zoom;
    graph_edit::PanZoom { zoom, zoomed_style: style.into(), ..Default::default() }
}

pub fn show(
    ui: &mut Ui,
    pan_zoom: &graph_edit::PanZoom,
    mut position: Pos2,
    card: &Card,
    node: Node,
) -> Touched {
    let mut graph = CardGraph::new();
    let node_id = graph.add_node(String::new(), CardBody(PhantomData), |graph, id| {
        for (index, row) in card.rows.iter().enumerate() {
            let kind = if row.takes.is_some() {
                graph_edit::InputParamKind::ConnectionOrConstant
            } else {
                graph_edit::InputParamKind::ConstantOnly
            };
            graph.add_input_param(
                id,
                String::new(),
                PortKind(row.takes.flatten()),
                RowAt(index, PhantomData),
                kind,
                true,
            );
        }
        for outlet in &card.outlets {
            graph.add_output_param(id, String::new(), PortKind(outlet.carries));
        }
    });
    let rect = Rect::from_min_size(position, card.size() * pan_zoom.zoom);
    let mut showing = Showing { card, node, rect, zoom: pan_zoom.zoom, touched: Touched::default() };
    let mut ports = graph_edit::PortLocations::default();
    let widget = graph_edit::GraphNodeWidget {
        position: &mut position,
        orientation: &mut graph_edit::NodeOrientation::LeftToRight,
        graph: &mut graph,
        port_locations: &mut ports,
        node_rects: &mut graph_edit::NodeRects::default(),
        node_id,
        ongoing_drag: None,
        selected: false,
        pan: Vec2::ZERO,
    };
    let builder = UiBuilder::new().id(Id::new(("card", &card.name))).style(pan_zoom.zoomed_style.clone());
    widget.show(pan_zoom, &mut ui.new_child(builder), &mut showing);
    #[cfg(test)]
    showing.touched.ports.extend(ports.into_values());
    showing.touched
}
