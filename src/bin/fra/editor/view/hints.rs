//! The bottom line: the mode, and the keys that apply now.

use ratatui::prelude::*;

use super::theme::*;
use crate::editor::handles::Tool;
use crate::editor::{Dialog, Editor, Panel};

/// Each hint is keys, a colon and what they do. The first matter most, as a narrow window drops the last.
type Hints = &'static str;

impl Editor {
    fn mode(&self) -> (&'static str, Color) {
        match &self.dialog {
            Some(Dialog::Grab(grab)) => (["MOVE", "ROTATE", "SCALE"][grab.tool as usize], SELECTED),
            _ if self.is_playing => ("PLAY", GREEN),
            _ if self.is_flying() => ("FLY", VIOLET),
            _ if self.is_editing() => ("EDIT", ACCENT),
            _ => ("VIEW", DIM),
        }
    }

    fn hints(&self, walks: bool) -> [Hints; 2] {
        const FIELD: Hints = "Enter:confirm|Esc:cancel";
        const EDITS: Hints = "G R T:move rotate scale|Alt+G:group|End:ground|Ctrl+D:copy|Del:delete|F:frame|N:snap|Ctrl+P:parent|L:light|Ctrl+Z:undo|Ctrl+S:save";
        const IDLE: Hints = "L:light|Shift+A:add|Ctrl+Z:undo|Ctrl+S:save|F5:play|Ctrl+Q:quit";
        let level = if self.selection.is_empty() { IDLE } else { EDITS };
        match (&self.dialog, self.panel) {
            (Some(Dialog::Grab(grab)), _) if grab.is_held() => ["release:confirm|Esc:cancel|0-9:amount", ""],
            (Some(Dialog::Create(_)), _) => ["Y:create|N:quit", ""],
            (Some(Dialog::Grab(grab)), _) if grab.tool == Tool::Move => {
                [FIELD, "X Y Z:axis|←→↑↓ PgUp PgDn:step|0-9:metres|mouse:drag|Shift Ctrl:more, less"]
            }
            (Some(Dialog::Grab(_)), _) => [FIELD, "X Y Z:axis|←→:step|0-9:amount|mouse:drag|Shift Ctrl:more, less"],
            (Some(Dialog::Lights { .. }), _) => ["1-5:add|Esc:cancel", ""],
            (Some(Dialog::Objects), _) => ["1-4, letter:add|Esc:cancel", ""],
            (Some(Dialog::Import(_) | Dialog::SaveAs { .. }), _) => [FIELD, "Tab:complete|↑↓:choose"],
            (Some(Dialog::Overwrite { .. }), _) => ["Y:replace|N:keep", ""],
            (Some(Dialog::Changed { .. }), _) => ["R:reload|O:overwrite|A:save as|Esc:cancel", ""],
            (Some(Dialog::Restore { .. }), _) => ["R:restore|Del:discard|Esc:later", ""],
            (Some(Dialog::Quit), _) => ["S:save|D:discard|Esc:stay", ""],
            (_, Some(Panel::Console)) => ["Enter:run Lua|PgUp PgDn:scroll|↑↓:history|F1:close", ""],
            (_, Some(Panel::Settings)) if self.settings.field.is_some() => [FIELD, ""],
            (_, Some(Panel::Settings)) => ["↑↓:row|←→:change|Enter:type|Space:next number|F2:close", ""],
            (_, Some(Panel::Hierarchy)) if self.hierarchy.is_typing => ["Enter:select|↑↓:row|Tab:keep|Esc:clear", ""],
            (_, Some(Panel::Hierarchy)) if self.properties.field.is_some() => [FIELD, ""],
            (_, Some(Panel::Hierarchy)) if self.in_properties => {
                ["↑↓:row|←→:change|Enter:type|Space:next number|Tab:hierarchy|Ctrl+Z:undo|Ctrl+S:save", ""]
            }
            (_, Some(Panel::Hierarchy)) if self.selection.is_empty() => {
                ["Enter:select|/:filter|←→:fold|F3:close", level]
            }
            (_, Some(Panel::Hierarchy)) => ["Tab:properties|/:filter", level],
            _ if self.is_playing && !walks => ["F5:stop|F1:console|F2:settings", ""],
            _ if self.is_playing => ["WASD:walk|Space:jump|Shift:run|F5:stop|F1:console|F2:settings", ""],
            _ if self.is_flying() && self.selection.is_empty() => {
                ["WASD:fly|Q E:down, up|Shift:fast|F4:land|Enter:select|L:light|wheel:speed", ""]
            }
            _ if self.is_flying() => ["F4:land|Enter:select", level],
            _ if self.selection.is_empty() => [
                "F1:console|F2:settings|F3:hierarchy|F4:fly|F5:play|click:select",
                "L:light|Shift+A:add|Ctrl+S:save|Ctrl+Q:quit",
            ],
            _ => ["F3:properties|Esc:deselect", level],
        }
    }

    pub(super) fn draw_hints(&self, walks: bool, area: Rect, cells: &mut Buffer) {
        let (mode, color) = self.mode();
        let mut line = Line::from(format!(" {mode} ").fg(INK).bg(color));
        for (keys, action) in
            self.hints(walks).iter().flat_map(|hints| hints.split('|')).filter_map(|hint| hint.split_once(':'))
        {
            let spans = [format!("  {keys}").fg(ACCENT), format!(" {action}").fg(DIM)];
            if line.width() + spans.iter().map(Span::width).sum::<usize>() <= area.width.into() {
                line.extend(spans);
            }
        }
        line.bg(BAR).render(area, cells);
    }
}
