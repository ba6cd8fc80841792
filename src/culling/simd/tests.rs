//! Every path gives what scalar code gives.

use super::*;

struct Operations;

impl Kernel for Operations {
    type Output = ();

    fn run<V: F32x8>(self) {
        let a = [0.0, 1.5, 2.0, 7.75, 4095.5, 0.25, 3.0, 100.0];
        let b = [1.0, 1.5, -2.0, 8.0, 0.5, -0.25, 4.0, 99.0];
        let (x, y) = (V::from_array(a), V::from_array(b));
        let each = |operation: fn(f32, f32) -> f32| std::array::from_fn(|lane| operation(a[lane], b[lane]));
        assert_eq!(((x + y) * y - x / y).to_array(), each(|a, b| (a + b) * b - a / b));
        assert_eq!(x.mul_add(y, x).to_array(), each(|a, b| a * b + a));
        assert_eq!((x.min(y).to_array(), x.max(y).to_array()), (each(f32::min), each(f32::max)));
        assert_eq!((x.floor() + y.abs()).to_array(), each(|a, b| a.floor() + b.abs()));
        assert_eq!(x.lt(y).select(x, y).to_array(), each(f32::min));
        assert_eq!((x.lt(y).bits(), x.le(y).bits()), (0b0100_1001, 0b0100_1011));
        assert_eq!(((x.le(y) & y.le(x)).bits(), (x.lt(y) | y.lt(x)).bits()), (0b10, !0b10));
        assert_eq!((x.to_indices(), y.min_lane()), (a.map(|a| a as u32), -2.0));
        assert_eq!(x.compress(0b1001_0110).to_array()[..4], [1.5, 2.0, 4095.5, 100.0]);

        let nan = V::splat(f32::NAN);
        assert_eq!((nan.min(y).to_array(), nan.max(y).to_array()), (b, b));
        assert_eq!((nan.lt(y) | y.le(nan)).bits(), 0);

        let boxes: [Aabb; 8] = bytemuck::cast(std::array::from_fn::<f32, 48, _>(|index| index as f32));
        for lanes in [V::load_boxes(&boxes), V::gather_boxes(boxes.each_ref())] {
            for axis in 0..3 {
                assert_eq!(lanes.min[axis].to_array(), boxes.map(|aabb| aabb.min[axis]));
                assert_eq!(lanes.max[axis].to_array(), boxes.map(|aabb| aabb.max[axis]));
            }
        }
    }
}

#[test]
fn every_path_matches_scalar_arithmetic() {
    SimdPath::available().for_each(|path| path.run(Operations));
}
