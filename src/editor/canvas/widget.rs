//! A card as an egui-graph-edit node, with fields that can be edited.
//!
//! The crate's widget lays the node out and draws its body and ports. It is given a graph of one node, because
//! the document owns the real one, and the canvas does its own selecting and wiring.

use super::cards::{Card, GAP, MARGIN, ROW, Role, WIDTH};
use super::paint::{Look, label_rect, paint_label};
use crate::document::{Node, Value};
use crate::editor::{fields, theme};
use crate::node::PortType;
use eframe::egui::{Color32, Id, Pos2, Rect, Sense, Ui, UiBuilder, Vec2, vec2};
use egui_graph_edit as nodes;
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
    look: &'a Look,
    zoom: f32,
    touched: Touched,
}

#[derive(PartialEq, Eq)]
struct Port(Option<PortType>);

/// The index of one of the card's rows.
#[derive(Default)]
struct RowAt<'a>(usize, PhantomData<Showing<'a>>);

struct Body<'a>(PhantomData<Showing<'a>>);

#[derive(Clone, Debug)]
enum NoResponse {}

impl nodes::UserResponseTrait for NoResponse {}

type Graph<'a> = nodes::Graph<Body<'a>, Port, RowAt<'a>>;
type Responses<'a> = Vec<nodes::NodeResponse<NoResponse, Body<'a>>>;

impl nodes::DataTypeTrait<Showing<'_>> for Port {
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

impl<'a> nodes::WidgetValueTrait for RowAt<'a> {
    type Response = NoResponse;
    type UserState = Showing<'a>;
    type NodeData = Body<'a>;

    fn value_widget(
        &mut self,
        _: &str,
        _: nodes::NodeId,
        ui: &mut Ui,
        showing: &mut Showing,
        _: &Body,
    ) -> Vec<NoResponse> {
        let (card, rect) = (showing.card, take_row(ui, showing.zoom));
        let row = &card.rows[self.0];
        paint_label(ui.painter(), rect, card, row, showing.zoom);
        let Some(input) = card.spec.as_ref().and_then(|spec| spec.input(&row.socket.input)) else {
            return Vec::new();
        };
        let (id, label) = (Id::new((&card.name, self.0, &input.name)), label_rect(rect, card, row));
        ui.interact(label, id.with("label"), Sense::hover())
            .on_hover_ui(|ui| drop(ui.label(input.explained())));
        if let Role::Value(_) = row.role {
            let (field, value) =
                (rect.with_min_x(label.right()), showing.node.get(&input.name).unwrap_or(&input.default));
            showing.touched.in_field |= ui.rect_contains_pointer(field);
            if let Some(value) =
                fields::input(ui, field, id, &format!("{}.{}", card.name, input.name), input, value)
            {
                showing.touched.edit = Some((input.name.clone(), value));
            }
        }
        Vec::new()
    }
}

impl<'a> nodes::NodeDataTrait for Body<'a> {
    type Response = NoResponse;
    type UserState = Showing<'a>;
    type DataType = Port;
    type ValueType = RowAt<'a>;

    fn output_ui(
        &self,
        ui: &mut Ui,
        _: nodes::NodeId,
        _: &Graph<'a>,
        showing: &mut Showing,
        _: &str,
    ) -> Responses<'a> {
        take_row(ui, showing.zoom);
        Vec::new()
    }

    fn bottom_ui(
        &self,
        ui: &mut Ui,
        _: nodes::NodeId,
        _: &Graph<'a>,
        showing: &mut Showing,
    ) -> Responses<'a> {
        ui.add_space(12.0 * showing.zoom);
        Vec::new()
    }

    fn titlebar_color(
        &self,
        _: &Ui,
        _: nodes::NodeId,
        _: &Graph<'a>,
        showing: &mut Showing,
    ) -> Option<Color32> {
        Some(showing.look.title)
    }

    fn can_delete(&self, _: nodes::NodeId, _: &Graph<'a>, _: &mut Showing) -> bool {
        false
    }

    fn can_flip(&self, _: nodes::NodeId, _: &Graph<'a>, _: &mut Showing) -> bool {
        false
    }
}

/// The style for cards at a zoom.
pub fn pan_zoom(ui: &Ui, zoom: f32) -> nodes::PanZoom {
    let mut style = (**ui.style()).clone();
    style.text_styles.values_mut().for_each(|font| font.size = 12.5 * zoom);
    style.spacing.item_spacing = Vec2::splat(GAP * zoom);
    style.spacing.interact_size = Vec2::splat((ROW - GAP) * zoom);
    style.spacing.icon_width *= zoom;
    style.spacing.icon_width_inner *= zoom;
    style.visuals.widgets.inactive.bg_fill = theme::well(false);
    #[cfg(debug_assertions)]
    {
        style.debug.show_unaligned = false;
    }
    nodes::PanZoom { zoom, zoomed_style: style.into(), ..Default::default() }
}

pub fn show(
    ui: &mut Ui,
    pan_zoom: &nodes::PanZoom,
    mut position: Pos2,
    card: &Card,
    node: Node,
    look: &Look,
) -> Touched {
    let mut graph = Graph::new();
    let node_id = graph.add_node(String::new(), Body(PhantomData), |graph, id| {
        for (index, row) in card.rows.iter().enumerate() {
            let kind = if row.takes.is_some() {
                nodes::InputParamKind::ConnectionOrConstant
            } else {
                nodes::InputParamKind::ConstantOnly
            };
            graph.add_input_param(
                id,
                String::new(),
                Port(row.takes.flatten()),
                RowAt(index, PhantomData),
                kind,
                true,
            );
        }
        for outlet in &card.outlets {
            graph.add_output_param(id, String::new(), Port(outlet.carries));
        }
    });
    let mut showing = Showing { card, node, look, zoom: pan_zoom.zoom, touched: Touched::default() };
    let mut ports = nodes::PortLocations::default();
    let widget = nodes::GraphNodeWidget {
        position: &mut position,
        orientation: &mut nodes::NodeOrientation::LeftToRight,
        graph: &mut graph,
        port_locations: &mut ports,
        node_rects: &mut nodes::NodeRects::default(),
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
