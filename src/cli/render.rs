//! `corbel render`.

use super::arguments::{Evaluating, Rendering};
use crate::base::{files, words::Unknown};
use crate::document::{Graph, View};
use crate::exchange::GeoSite;
use crate::model::{Difference, Error, Fault};
use crate::render::{self, Camera, Look, Scene, Style, TiledPicture, Viewpoint};
use crate::shape::{Section, Shapes};
use crate::study::{Clock, Date, Moment, USUAL_LATITUDE};
use std::path::Path;
use std::sync::Arc;

/// What `--view` names.
enum Start {
    Saved(Box<View>),
    Side(Viewpoint),
}

impl Rendering {
    pub fn draw(
        &self,
        file: &Path,
        outputs: &[String],
        out: &Path,
        evaluating: &Evaluating,
    ) -> Result<(), Error> {
        check_name(out)?;
        let mut model = evaluating.open_outputs(file, outputs)?;
        let start = self.start(&model.graph)?;
        let evaluation = evaluating.evaluate(&mut model)?;
        evaluation.spare(out)?;
        let lists: Vec<_> = evaluation.report.shapes().into_iter().map(|(_, shapes)| shapes).collect();
        self.save_picture(&lists, &start, evaluation.report.site(), evaluation.report.credit(), out)
    }

    /// `graph` has the views that may be named.
    pub fn draw_difference(&self, difference: &Difference, graph: &Graph, out: &Path) -> Result<(), Error> {
        check_name(out)?;
        files::refuse_if_source(out, &difference.files)
            .map_err(|cause| Fault::Unwritable(out.to_owned(), cause))?;
        self.save_picture(
            std::slice::from_ref(&difference.picture),
            &self.start(graph)?,
            difference.site,
            difference.credit,
            out,
        )
    }

    fn save_picture(
        &self,
        lists: &[Shapes],
        start: &Start,
        site: Option<GeoSite>,
        credit: Option<&str>,
        out: &Path,
    ) -> Result<(), Error> {
        let look = self.look(start, self.sun_by_time(site)?.or(self.sun));
        let scene = Arc::new(Scene::default().followed_by(lists));
        let camera = self.camera(start, &scene)?;
        let draw = |context| TiledPicture::new(context, scene, camera, look, self.size)?.finish(credit);
        let png = render::with_opengl(draw).and_then(|image| render::to_png(&image));
        let png = png.map_err(|cause| Fault::Unavailable(cause.to_string()))?;
        Ok(files::replace(out, |file| file.write_all(&png))
            .map_err(|cause| Fault::Unwritable(out.to_owned(), cause))?)
    }

    fn start(&self, graph: &Graph) -> Result<Start, Fault> {
        let Some(name) = &self.view else { return Ok(Start::Side(Viewpoint::Perspective)) };
        let saved = |is_it: &dyn Fn(&str) -> bool| {
            graph.views().find(|(own, _)| is_it(own)).map(|(_, view)| Start::Saved(Box::new(view)))
        };
        let side = Viewpoint::ALL.into_iter().find(|(_, own)| own.eq_ignore_ascii_case(name));
        let found = saved(&|own| own == name).or_else(|| saved(&|own| own.eq_ignore_ascii_case(name)));
        found.or(side.map(|(side, _)| Start::Side(side))).ok_or_else(|| {
            let names =
                graph.views().map(|(name, _)| name.as_str()).chain(Viewpoint::ALL.map(|(_, name)| name));
            Fault::Unknown(Unknown::new("view", name, names))
        })
    }

    fn camera(&self, start: &Start, scene: &Scene) -> Result<Camera, Fault> {
        let mut camera = match start {
            Start::Saved(view) => Camera::of(view),
            Start::Side(_) if self.eye.is_some() => Camera { lens: Camera::WIDE_LENS, ..Camera::default() },
            Start::Side(side) => side.turn(Camera::default()),
        };
        camera.lens = self.lens.unwrap_or(camera.lens);
        camera.is_upright |= self.upright;
        if let Start::Side(_) = start {
            camera.frame(&scene.extent(), f64::from(self.size[0]) / f64::from(self.size[1]));
        }
        if self.eye.is_none() && self.target.is_none() {
            return Ok(camera);
        }
        let middle = if scene.bounds.is_empty() || matches!(start, Start::Saved(_)) {
            camera.target
        } else {
            scene.bounds.centre()
        };
        let eye = self.eye.unwrap_or(camera.eye());
        let target = self.target.unwrap_or(middle);
        if eye.distance(target) < View::NEAREST {
            return Err(Fault::Unavailable(
                "the eye is at the target; give --eye and --target different places".to_owned(),
            ));
        }
        Ok(camera.between(eye, target))
    }

    fn sun_by_time(&self, site: Option<GeoSite>) -> Result<Option<[f64; 2]>, Fault> {
        if (self.place, self.date, self.time) == (None, None, None) {
            return Ok(None);
        }
        let of_site = site.map(|site| (site.latitude, Some(site.longitude)));
        let (latitude, longitude) = self.place.or(of_site).unwrap_or((USUAL_LATITUDE, None));
        let (hour, zone) = self.time.unwrap_or((12.0, None));
        if zone.is_some() && longitude.is_none() {
            return Err(Fault::Unavailable(
                "a clock's time needs a longitude, as in --place 51.5,-0.1".to_owned(),
            ));
        }
        let clock = longitude.zip(zone).map(|(longitude, zone)| Clock { longitude, zone });
        let moment = Moment { latitude, date: self.date.unwrap_or(Date::EQUINOX), hour, clock };
        let [bearing, height] = moment.sun_in_model(site.map_or(0.0, |site| site.true_north));
        if height >= 0.0 {
            return Ok(Some([bearing, height.max(*View::SUN_HEIGHTS.start())]));
        }
        let [rise, set] = moment.daytime().map(Moment::time_of_day);
        let daytime = if rise == set {
            "it does not rise".to_owned()
        } else {
            format!("it is up from {rise} to {set}")
        };
        Err(Fault::Unavailable(format!(
            "the sun is down at {} on {}; {daytime}",
            Moment::time_of_day(hour),
            moment.date
        )))
    }

    fn look(&self, start: &Start, sun: Option<[f64; 2]>) -> Look {
        let usual = if let Start::Saved(view) = start { Look::of(view) } else { Look::default() };
        Look {
            style: self.style.as_deref().and_then(Style::named).unwrap_or(usual.style),
            sun: sun.unwrap_or(usual.sun),
            section: self.section.map(|(axis, level)| Section::Across { axis, level }).or(usual.section),
            shows_grid: usual.shows_grid && !self.no_grid,
            ..usual
        }
    }
}

fn check_name(out: &Path) -> Result<(), Fault> {
    let refusal =
        || Fault::Unavailable(format!("cannot draw to {}: its name must end in .png", out.display()));
    files::has_ending(out, "png").then_some(()).ok_or_else(refusal)
}
